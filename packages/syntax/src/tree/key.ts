const STRING_OR_SPACE = /'((?:\\.|[^'\\\n])*)'|"((?:\\.|[^"\\\n])*)"|,\s*(?=[)\]}])|\s+/g;

/** Equal for code that differs only in layout, in its quotes, or in a comma before a bracket. */
export function keyOf(code: string): string {
  return code.replace(STRING_OR_SPACE, (_, single?: string, double?: string) => {
    const content = single ?? double;
    return content === undefined ? '' : `"${content}"`;
  });
}
