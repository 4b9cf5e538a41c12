"""The checks of `meshcue doctor`. None of them changes any data."""
