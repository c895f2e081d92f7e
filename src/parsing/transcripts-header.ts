// The first line of a transcripts file, which both runs and servers write.

export const TRANSCRIPTS_FORMAT = "negotiation-gym/transcripts";
export const TRANSCRIPTS_VERSION = 1;
