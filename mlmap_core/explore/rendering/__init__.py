"""Between matplotlib and the page: pictures as geometry, which either of them can paint."""
