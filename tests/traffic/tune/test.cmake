# These searches are among the longest tests.
set(cost 1)
