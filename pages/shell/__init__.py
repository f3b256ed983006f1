"""What every page stands on: the store, sign-in, the routes beside Streamlit's, and shared controls."""
