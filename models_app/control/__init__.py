"""The controllable bot of Mielke et al. (2022): it sounds as sure as its calibrator is."""
