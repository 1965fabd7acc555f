"""`python -m keras_gec` is `keras-gec`."""

import sys

from keras_gec.cli.main import run

sys.exit(run())
