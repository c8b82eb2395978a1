"""What is wrong with a run, if anything, and a remedy that has been tried.

`trials` trains on part of the training rows and scores on the rest. `remedies` lists what is worth
a trial, `causes` weighs the results, and `verdicts` puts them into words. `signs` reads the run's
own curves.
"""
