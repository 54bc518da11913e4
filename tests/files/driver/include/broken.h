int from_header = undeclared_in_header;
