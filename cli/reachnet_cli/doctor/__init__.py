"""The checks of `reach doctor`. None of them changes anything."""
