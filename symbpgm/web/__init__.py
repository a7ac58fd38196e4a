"""The page. One function answers it, over HTTP or inside the browser."""
