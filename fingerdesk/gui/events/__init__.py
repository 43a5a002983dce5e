"""The Events tab, and admission wherever it is shown."""
