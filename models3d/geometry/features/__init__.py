"""What a surface is: patches of one primitive each, and the features that they form."""
