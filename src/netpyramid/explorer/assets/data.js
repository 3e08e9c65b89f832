// The data that page.py embedded.

const ARRAY_TYPES = {
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};

export function readData() {
  return unpack(JSON.parse(document.getElementById("data").textContent));
}

// Arrays are packed as values of objects, never inside lists.
function unpack(value) {
  if (value?.constructor !== Object) return value;
  if ("base64" in value) return typedArray(value);
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, unpack(part)]));
}

function typedArray({ dtype, base64 }) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new ARRAY_TYPES[dtype](bytes.buffer);
}
