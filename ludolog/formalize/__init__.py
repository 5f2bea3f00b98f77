"""formalize"""
