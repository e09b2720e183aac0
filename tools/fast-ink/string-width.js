import stringWidth from 'string-width';

/** Latin letters, punctuation, arrows, boxes, blocks and the shapes of the host states: one cell each. */
const narrow = /^[ -~\u00B7\u00C0-\u024F\u2013\u2026\u2190-\u2193\u2500-\u259F▲▸►▼▾◆◇○●■□]*$/;

export default function fastStringWidth(text, options) {
	return options === undefined && narrow.test(text) ? text.length : stringWidth(text, options);
}

export const isNarrow = text => narrow.test(text);
