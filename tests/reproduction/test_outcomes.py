import subprocess
import sys


def test_the_result_types_are_imported_without_torch():
    program = (
        "import sys; from wsdmeta import CellOutcome, Reproduction, TaskOutcome; "
        "assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
