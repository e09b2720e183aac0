import {Blob, Face, Font} from 'harfbuzzjs';
import {readPackageFile} from './package-file.js';

export const fontFamily = 'DejaVu Sans Mono';

export type Typeface = {readonly bytes: Uint8Array; readonly font: Font};

function load(file: string): Typeface {
	const bytes = readPackageFile(`dejavu-fonts-ttf/ttf/${file}`);
	return {bytes, font: new Font(new Face(new Blob(bytes)))};
}

export const regularFont = load('DejaVuSansMono.ttf');
export const boldFont = load('DejaVuSansMono-Bold.ttf');

/** In the font's own units. */
export const metrics = {em: 2048, advance: 1233, xHeight: 1120};

const glyphOf = ({font}: Typeface, character: string) =>
	font.nominalGlyph(character.codePointAt(0)!);

/** What shows of a text: joiners and variation selectors have no picture of their own. */
const visible = (text: string) => [
	...text.normalize().replaceAll(/\p{Default_Ignorable_Code_Point}/gu, ''),
];

export const lackingIn = (text: string, typeface = regularFont): string[] =>
	visible(text).filter(character => !glyphOf(typeface, character));

/** The face to set a text in. The bold one has fewer characters, so it cannot always be used. */
export const typefaceFor = (text: string, isBold = false): Typeface =>
	isBold && lackingIn(text, boldFont).length === 0 ? boldFont : regularFont;

/**
 * One character with its accents as an SVG path, in the font's units. One that the font lacks is an
 * empty box.
 */
export function outlineOf(text: string, isBold?: boolean): string {
	const typeface = typefaceFor(text, isBold);
	return visible(text)
		.map(character => typeface.font.glyphToPath(glyphOf(typeface, character) ?? 0))
		.join('');
}
