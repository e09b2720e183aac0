const controls = /[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu;

/** The user's text on one line, with nothing in it that a terminal would obey. */
export const printable = (text: string): string =>
	text.replaceAll(controls, character => (/\s/.test(character) ? ' ' : '\uFFFD'));
