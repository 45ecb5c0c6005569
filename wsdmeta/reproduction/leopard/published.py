"""The accuracies in Bansal et al. (2020), in percent, at k = 4, 8 and 16."""

from wsdmeta.reproduction.leopard.cells import SIZES

ACCURACY = {
    "conll": {
        "bert": (50.44, 50.06, 74.47),
        "mt-bert-softmax": (52.28, 65.34, 71.67),
        "mt-bert": (55.63, 58.32, 71.29),
        "proto-bert": (32.23, 34.49, 33.75),
        "leopard": (54.16, 67.38, 76.37),
    },
    "restaurant": {
        "bert": (49.37, 49.38, 69.24),
        "mt-bert-softmax": (45.52, 58.19, 66.09),
        "mt-bert": (50.49, 58.01, 66.16),
        "proto-bert": (17.36, 18.70, 16.41),
        "leopard": (49.84, 62.99, 70.44),
    },
    "airline": {
        "bert": (42.76, 38.00, 58.01),
        "mt-bert-softmax": (43.73, 52.39, 58.79),
        "mt-bert": (46.29, 49.81, 57.25),
        "proto-bert": (40.27, 51.16, 48.73),
        "leopard": (54.95, 61.44, 62.15),
    },
    "disaster": {
        "bert": (55.73, 56.31, 64.52),
        "mt-bert-softmax": (52.87, 56.08, 65.83),
        "mt-bert": (50.61, 54.93, 60.70),
        "proto-bert": (50.87, 51.30, 52.76),
        "leopard": (51.45, 55.96, 61.32),
    },
    "emotion": {
        "bert": (9.20, 8.21, 13.43),
        "mt-bert-softmax": (9.41, 11.61, 13.82),
        "mt-bert": (9.84, 11.21, 12.75),
        "proto-bert": (9.18, 11.18, 12.32),
        "leopard": (11.71, 12.90, 13.38),
    },
    "political_bias": {
        "bert": (54.57, 56.15, 60.96),
        "mt-bert-softmax": (54.32, 57.36, 59.24),
        "mt-bert": (54.66, 54.79, 60.30),
        "proto-bert": (56.33, 58.87, 57.01),
        "leopard": (60.49, 61.74, 65.08),
    },
    "political_audience": {
        "bert": (51.02, 50.87, 53.09),
        "mt-bert-softmax": (50.45, 51.63, 52.41),
        "mt-bert": (50.96, 50.36, 51.24),
        "proto-bert": (49.55, 50.62, 50.92),
        "leopard": (50.84, 51.74, 51.90),
    },
    "political_message": {
        "bert": (15.64, 13.38, 20.67),
        "mt-bert-softmax": (13.71, 14.33, 18.11),
        "mt-bert": (14.49, 15.24, 19.20),
        "proto-bert": (14.22, 15.67, 16.49),
        "leopard": (15.69, 18.02, 18.07),
    },
    "rating_books": {
        "bert": (39.42, 39.55, 43.08),
        "mt-bert-softmax": (44.82, 51.14, 54.61),
        "mt-bert": (38.97, 46.77, 51.68),
        "proto-bert": (48.44, 52.13, 57.28),
        "leopard": (54.92, 59.16, 61.02),
    },
    "rating_dvd": {
        "bert": (32.22, 36.35, 42.79),
        "mt-bert-softmax": (45.94, 46.23, 49.23),
        "mt-bert": (41.23, 45.24, 45.19),
        "proto-bert": (47.73, 47.11, 48.39),
        "leopard": (49.76, 53.28, 53.52),
    },
    "rating_electronics": {
        "bert": (39.27, 28.74, 45.48),
        "mt-bert-softmax": (39.89, 46.53, 48.71),
        "mt-bert": (41.20, 45.41, 47.29),
        "proto-bert": (37.40, 43.64, 44.83),
        "leopard": (51.71, 54.78, 58.69),
    },
    "rating_kitchen": {
        "bert": (34.76, 34.49, 47.94),
        "mt-bert-softmax": (40.41, 48.35, 52.94),
        "mt-bert": (36.77, 47.98, 53.79),
        "proto-bert": (44.72, 46.03, 49.85),
        "leopard": (50.21, 53.72, 57.00),
    },
    "scitail": {
        "bert": (58.53, 57.93, 65.66),
        "mt-bert-softmax": (74.35, 79.11, 79.60),
        "mt-bert": (63.97, 68.24, 75.35),
        "mt-bert-reuse": (76.65, 76.86, 79.53),
        "proto-bert": (76.27, 78.27, 78.59),
        "leopard": (69.50, 75.00, 77.03),
    },
    "sentiment_books": {
        "bert": (54.81, 53.54, 65.56),
        "mt-bert-softmax": (68.69, 74.86, 74.88),
        "mt-bert": (64.93, 67.38, 69.65),
        "mt-bert-reuse": (74.79, 78.21, 78.87),
        "proto-bert": (73.15, 75.46, 77.26),
        "leopard": (82.54, 83.03, 83.33),
    },
    "sentiment_kitchen": {
        "bert": (56.93, 57.13, 68.88),
        "mt-bert-softmax": (63.07, 68.38, 75.17),
        "mt-bert": (60.53, 69.66, 77.37),
        "mt-bert-reuse": (75.40, 75.13, 80.88),
        "proto-bert": (62.71, 70.19, 71.83),
        "leopard": (78.35, 84.88, 85.27),
    },
}


def published(task: str, method: str, k: int) -> float | None:
    figures = ACCURACY.get(task, {}).get(method)
    return figures[SIZES.index(k)] if figures else None
