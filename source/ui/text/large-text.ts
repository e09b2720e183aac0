/**
A font of three by five dots. Each digit of an entry is one row, from the top, with its dots as the
three bits of an octal number.
*/
const font: Readonly<Record<string, string>> = Object.fromEntries(
	`0:75557 1:26227 2:71747 3:71717 4:55711 5:74717 6:74757 7:71111 8:75757 9:75717 -:00700 _:00007
	a:25755 b:65656 c:34443 d:65556 e:74647 f:74644 g:34553 h:55755 i:72227 j:11152 k:55655 l:44447
	m:57755 n:65555 o:25552 p:65644 q:25563 r:65655 s:34216 t:72222 u:55557 v:55552 w:55775 x:55255
	y:55222 z:71247 .:00002`
		.split(/\s+/)
		.map(entry => [entry[0]!, entry.slice(2)]),
);

/** By whether the upper and the lower half of a cell are set. */
const halfBlocks: Readonly<Record<string, string>> = {'00': ' ', '01': '▄', '10': '▀', '11': '█'};

export const largeWidthOf = (characters: number): number => characters * 4 - 1;

export const canBeLarge = (text: string): boolean =>
	[...text.toLowerCase()].every(character => character in font);

/** Text in capitals three rows high, to be read from the back of a room. */
export function largeText(text: string): string[] {
	const dots = (row: number) =>
		[...text.toLowerCase()]
			.map(character =>
				Number(font[character]![row] ?? 0)
					.toString(2)
					.padStart(3, '0'),
			)
			.join('0');
	return [0, 2, 4].map(row => {
		const lower = dots(row + 1);
		return [...dots(row)].map((upper, column) => halfBlocks[upper + lower[column]!]).join('');
	});
}
