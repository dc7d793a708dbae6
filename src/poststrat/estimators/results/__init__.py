"""Predictions become estimates for groups here, with their joint draws."""
