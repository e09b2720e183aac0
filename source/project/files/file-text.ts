export function isJson(text: string): boolean {
	try {
		return /^\s*[[{]/.test(text) && JSON.parse(text) !== undefined;
	} catch {
		return false;
	}
}

/** Ansible ends a line at these too, in YAML and INI. Word processors put them in, unseen. In JSON they are text. */
const unicodeLineEnds = /[\u0085\u2028\u2029]/g;

/** With plain line ends and no byte order mark, not even one that joining two files left inside. */
export function plainText(saved: string): string {
	const text = saved.replaceAll(/^\uFEFF+/gm, '').replaceAll(/\r\n?/g, '\n');
	const broken = text.replaceAll(unicodeLineEnds, '\n');
	return broken !== text && isJson(text) ? text : broken;
}
