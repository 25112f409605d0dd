package main

// parts are in the order of reading: the features of one may rest on what those before it chose.
var parts = []*part{headlinePart, pricePart, stockPart, linkPart, titlePart, listPart, kindPart}
