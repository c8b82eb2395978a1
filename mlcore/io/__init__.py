"""Model files, and the files of MATLAB and Octave."""
