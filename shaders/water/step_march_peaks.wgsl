// `water/step_march`, with the peak maps. A flag cannot choose them, as a kernel may have only four storage textures.

#substitute water/max_depth water/peaks
#import water/step_march
