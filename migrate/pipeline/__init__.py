"""The stages that the modes share. Each joins the other packages, and holds no rule."""
