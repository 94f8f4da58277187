"""The commands of utils/validate. Each module has add_arguments and main."""
