"""The page of `./lab view`. Python records a run and packs it; the script in page/ draws it."""
