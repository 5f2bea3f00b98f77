"""What stands behind the public names in `ludolog`. Import those from `ludolog` itself.

It hands out plain records of its own and no internal type, so that all below it stays free to change.
"""
