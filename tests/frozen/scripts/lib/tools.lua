return { left = vec(-1, 0) }
