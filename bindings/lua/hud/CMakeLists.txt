# What scripts draw on the screen: text, rectangles and images.
