import subprocess
import sys


def test_importing_the_commands_loads_no_heavy_library():
    script = (
        "import sys, spacy_turkish_ner.cli; print(*{'spacy', 'torch', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []
