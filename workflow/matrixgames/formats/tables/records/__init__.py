"""Results of plays, as `--records` reads them: a chart of wins and losses, or a log of plays."""
