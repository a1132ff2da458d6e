"""The lessons. Each function draws one, or one part of one."""
