"""The Hessian of the effects is laid out and factored here, in time linear in the areas."""
