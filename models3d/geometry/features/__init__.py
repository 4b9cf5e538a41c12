"""What a surface is: patches of one primitive each, and the features that they form.

`parts` gives a placed part's features, and `describing` turns them into the contract's.
"""
