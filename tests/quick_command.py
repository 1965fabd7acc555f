"""`keras-gec`, with frequent checkpoints and without the seconds that optimising graphs takes."""

import gc
import sys

from keras_gec.cli.main import main
from keras_gec.cli.quiet import import_tensorflow

if __name__ == "__main__":
    gc.disable()
    import_tensorflow().config.optimizer.set_experimental_options({"disable_meta_optimizer": True})
    from keras_gec.training import run

    run._SECONDS_BETWEEN_CHECKPOINTS = 0.3
    status = main()
    gc.freeze()
    sys.exit(status)
