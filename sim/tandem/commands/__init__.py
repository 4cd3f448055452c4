"""The commands of `tandem`, which only turn options into calls and print."""
