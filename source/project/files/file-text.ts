export function isJson(text: string): boolean {
	try {
		return /^\s*[[{]/.test(text) && JSON.parse(text) !== undefined;
	} catch {
		return false;
	}
}

/**
 * Invisible characters from word processors. Ansible takes them as line ends in YAML and INI, but
 * as text in JSON.
 */
const unicodeLineEnds = /[\u0085\u2028\u2029]/g;

/** With plain line ends and no byte order mark, not even one that joining two files left inside. */
export function plainText(saved: string): string {
	const text = saved.replaceAll(/^\uFEFF+/gm, '').replaceAll(/\r\n?/g, '\n');
	const broken = text.replaceAll(unicodeLineEnds, '\n');
	return broken !== text && isJson(text) ? text : broken;
}
