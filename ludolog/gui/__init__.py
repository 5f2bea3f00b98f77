"""The desktop application. It calls the library and draws; nothing here is imported by the library."""
