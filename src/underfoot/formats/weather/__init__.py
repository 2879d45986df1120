"""Weather files, as stations and services export them."""
