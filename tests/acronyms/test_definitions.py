import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsdmeta.acronyms.definitions import find_definitions
from wsdmeta.acronyms.hiding import hidden
from wsdmeta.acronyms.long_forms import ByLongForm, are_one, key_of
from wsdmeta.example import Example
from wsdmeta.lexicon.examples import marked


def defined(text):
    return [(found.short, found.long) for found in find_definitions(text)]


@pytest.mark.parametrize(
    ("text", "short", "long"),
    [
        ("We used magnetic resonance imaging (MRI).", "MRI", "magnetic resonance imaging"),
        ("We used MRI (magnetic resonance imaging).", "MRI", "magnetic resonance imaging"),
        ("we used magnetic resonance imaging ( mri ) .", "mri", "magnetic resonance imaging"),
        ("we used mri (magnetic resonance imaging).", "mri", "magnetic resonance imaging"),
        ("WE USED MAGNETIC RESONANCE IMAGING (MRI).", "MRI", "MAGNETIC RESONANCE IMAGING"),
        ("the adjusted odds ratio (or) was 2", "or", "odds ratio"),
        ("It fell. Blood pressure (BP) rose.", "BP", "blood pressure"),
        ("Parkinson's disease (PD) is common.", "PD", "Parkinson's disease"),
        ("She has severe sick sinus syndrome (SSS).", "SSS", "sick sinus syndrome"),
        ("We ran an analysis of variance (ANOVA).", "ANOVA", "analysis of variance"),
        (
            "The Food and Drug Administration (the “FDA”).",
            "FDA",
            "Food and Drug Administration",
        ),
        ("She had in vitro fertilisation (IVF).", "IVF", "in vitro fertilisation"),
        ("We mapped quantitative trait loci (QTLs).", "QTL", "quantitative trait loci"),
        ("we saw copy number variants (cnvs).", "cnv", "copy number variants"),
        ("we fed dextran sulfate sodium (dss).", "dss", "dextran sulfate sodium"),
        ("It lacks tumour necrosis factor alpha (TNF-α).", "TNF-α", "tumour necrosis factor alpha"),
        ("We took two-dimensional (2D) scans.", "2D", "two-dimensional"),
        ("Add 4,6-diamidino-2-phenylindole (DAPI; Sigma).", "DAPI", "4,6-diamidino-2-phenylindole"),
        ("Add poly(ethylene glycol) (PEG).", "PEG", "poly(ethylene glycol)"),
        ("It rose (95% confidence interval [CI], 1 to 2).", "CI", "confidence interval"),
        ("We gave them doxycycline (Dox).", "Dox", "doxycycline"),
        ("They switch to electronic medical records (EMRs).", "EMR", "electronic medical records"),
        ("It is the World Trade Organization's (WTO) job.", "WTO", "World Trade Organization"),
    ],
)
def test_a_definition_is_found(text, short, long):
    assert defined(text) == [(short, long)]


@pytest.mark.parametrize(
    "text",
    [
        "Sections of adult cortex (A-C) were stained.",
        "The lesion was extensive in the first test (left).",
        "RNA of each chick embryo was labelled (Roche).",
        "It was small. Many studies agree (SMS).",
        "The mean (median value) was low.",
        "We measured it (in three mice).",
        "They express the E2f transcription factor (E2f).",
        "This was shown before (2003), and again (see below).",
    ],
)
def test_other_brackets_define_nothing(text):
    assert defined(text) == []


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Parkinson's Disease", "Parkinson disease"),
        ("wild-type", "wildtype"),
        ("quantitative trait loci", "quantitative trait locus"),
        ("monoclonal antibodies", "monoclonal antibody"),
        ("Epstein-Barr viruses", "Epstein Barr virus"),
        ("principal component analyses", "principal components analysis"),
        ("dorsal root ganglia", "dorsal root ganglion"),
        ("tumour necrosis factor-α", "tumor necrosis factor alpha"),
        ("oestrogen receptors", "estrogen receptor"),
        ("in situ hybridisation", "in situ hybridization"),
        ("haematoxylin and eosin", "hematoxylin-eosin"),
        ("PDGF β receptor", "PDGF receptor β"),
        ("embryonic stem", "embryonic stem cells"),
        ("internal ribosome entry site", "internal ribosomal entry site"),
        ("5-bromo-2-deoxyuridine", "bromodeoxyuridine"),
        ("sonic hedghog", "Sonic hedgehog"),
    ],
)
def test_spellings_of_a_long_form_are_one(first, second):
    assert are_one(key_of(first), key_of(second))
    assert are_one(key_of(second), key_of(first))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("hypertension", "hypotension"),
        ("microvascular disease", "macrovascular disease"),
        ("intracellular space", "intercellular space"),
        ("adenosine triphosphate", "adenosine triphosphatase"),
        ("type 1 diabetes", "type 2 diabetes"),
        ("hepatitis B virus", "hepatitis C virus"),
        ("hypertensive cardiomyopathy", "hypertrophic cardiomyopathy"),
        ("mitral stenosis", "multiple sclerosis"),
    ],
)
def test_long_forms_that_only_look_alike_stay_apart(first, second):
    assert not are_one(key_of(first), key_of(second))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Two <heart rates (HRs)> rose.", "Two [HRs] rose."),
        ("The <HR (heart rate)> rose.", "The [HR] rose."),
        ("The <heart rate (HR; >by ECG) rose.", "The [HR] (by ECG) rose."),
        ("Heart-rates vary. The heart rate (HR) or <HR> rose.", "HR vary. The HR or [HR] rose."),
        ("<HR> and blood pressure (BP) rose.", "[HR] and blood pressure (BP) rose."),
    ],
)
def test_the_short_form_takes_the_long_forms_place(text, expected):
    span = text.index("<"), text.index(">") - 1
    use = Example(text.replace("<", "").replace(">", ""), span)
    assert marked(hidden(use, "HR", ["heart rate"], "en")) == expected


@given(st.lists(st.sampled_from([*"()[];,.-'s αİ\u0301²", "HR", "hr", "heart", " rate", " (HR)"])))
def test_any_text_gives_definitions_in_order_that_hold_both_forms(pieces):
    text = "".join(pieces)
    end = 0
    for found in find_definitions(text):
        assert end <= found.span[0]
        end = found.span[1]
        assert found.written in text[slice(*found.span)]
        assert found.long.lower() in text[slice(*found.span)].lower()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One had a clot (deep vein thrombosis, DVT) later.", [("DVT", "deep vein thrombosis")]),
        ("It was bought (Mayo Clinic, MN) later.", []),
        ("We saw pain and polyarteritis nodosa (PAN).", [("PAN", "polyarteritis nodosa")]),
        ("They lack leukotriene B4 (LTB(4)) now.", [("LTB(4)", "leukotriene B4")]),
        ('The Water Board of Kent (the "Board" or "WBK") met.', [("WBK", "Water Board of Kent")]),
    ],
)
def test_less_usual_brackets(text, expected):
    assert defined(text) == expected


LONG_FORMS = [
    *("viral hepatitis", "viral hepatitis A", "viral hepatitis E", "Viral-hepatitis"),
    *("finance minister", "finance ministry", "data security", "data security officer"),
    *("embryonic stem", "embryonic stem cells", "sonic hedghog", "sonic hedgehog"),
    *("ribosome entry site", "ribosomal entry sites", "PDGF β receptor", "PDGF receptor β"),
    *("5-bromo-2-deoxyuridine", "bromodeoxyuridine"),
]


@given(st.permutations(LONG_FORMS))
def test_the_index_of_long_forms_merges_as_comparing_every_pair_would(long_forms):
    index = ByLongForm()
    for long_form in long_forms:
        alike = (x for x in index.values if are_one(key_of(x), key_of(long_form)))
        expected = next(alike, long_form)
        assert index.setdefault(long_form, long_form) == expected
    assert len(index.values) == 12
