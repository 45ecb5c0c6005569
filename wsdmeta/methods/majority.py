"""MajoritySense: the support's commonest label, or the first in the alphabet of those that tie."""

from collections.abc import Sequence

from wsdmeta.example import Example
from wsdmeta.methods.base import Classifier, Method, number_classes


class MajoritySense(Method):
    uses_encoder = False

    def adapt(self, support: Sequence[Example]) -> Classifier:
        labels, classes = number_classes(support, self.device)
        logits = classes.bincount().log()
        return Classifier(labels, lambda query: logits.expand(len(query), -1))
