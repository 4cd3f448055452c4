"""`tandem board`: runs experiments on the bring-up SoC, over its serial line."""
