"""How likely a shore control centre is to mishandle an emergency, from the answers of experts."""
