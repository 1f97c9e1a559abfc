"""Explorers for coins, dice and their priors: lessons 01 to 03."""
