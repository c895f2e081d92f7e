/** Maximum size of a text file of instances. The Deal or No Deal data set totals 9.3 MB. */
export const MAX_INSTANCE_FILE_BYTES = 20_000_000;
