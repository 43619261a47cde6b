"""The people who run studies: invitations, roles, accounts, the log, archiving and deleting."""
