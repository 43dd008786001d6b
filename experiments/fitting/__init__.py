"""Commands that regenerate the fitted tables in the packages' `data` directories."""
