/** Latin letters, punctuation, arrows, boxes, blocks and the shapes of the host states: one cell each. */
const narrow =
	/^[ -~\u00B7\u00C0-\u024F\u2013\u2026\u2190-\u2193\u2500-\u259F▲▸►▼▾◆◇○●■□✓≡↯↻↶◷∅⇥★≠⊗⊠◌⊥»]*$/;

export const isNarrow = text => narrow.test(text);

export default function fastStringWidth(text, options) {
	return options === undefined && isNarrow(text)
		? text.length
		: // eslint-disable-next-line unicorn/prefer-module -- The bundler then loads the library, with its Unicode tables, on first use.
			require('string-width').default(text, options);
}
