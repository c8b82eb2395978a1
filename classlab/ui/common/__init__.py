"""What every page uses: the frame, the session, controls, and ways to show things."""
