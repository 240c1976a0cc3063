package bmspack.agent;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Makes public methods call a hook at their entry. A hook takes the method's arguments, after its
 * object if it has one. One that returns Object or Boolean or Long answers in the method's place,
 * unless it gives null. One that returns the type of its first argument replaces that argument. One
 * that returns nothing can only refuse.
 */
final class Patcher implements ClassFileTransformer {
  private static final int VERSION_OFFSET = 6;

  /** By class, and then by a method's name and the descriptor of its arguments. */
  private final Map<String, Map<String, Method>> hooks = new HashMap<>();

  private Patcher() {
    for (Method hook : FilesHooks.class.getDeclaredMethods()) {
      add("java/nio/file/Files", hook.getName(), hook, 0);
    }
    for (Method hook : FileHooks.class.getDeclaredMethods()) {
      add("java/io/File", hook.getName(), hook, 1);
    }
    Map<String, Method> others = new HashMap<>();
    for (Method hook : OtherHooks.class.getDeclaredMethods()) {
      others.put(hook.getName(), hook);
    }
    add("java/io/FileInputStream", "<init>", others.get("openInput"), 0);
    add("java/io/FileOutputStream", "<init>", others.get("openOutput"), 0);
    add("java/io/RandomAccessFile", "<init>", others.get("openRandomAccess"), 0);
    add("java/nio/channels/FileChannel", "open", others.get("openChannel"), 0);
    add("java/awt/Desktop", "open", others.get("openOnDesktop"), 0);
    add("com/badlogic/gdx/files/FileHandle", "read", others.get("readHandle"), 1);
    add("org/bytedeco/javacv/FFmpegFrameGrabber", "<init>", others.get("openVideo"), 0);
  }

  static Patcher install(Instrumentation instrumentation) {
    Patcher patcher = new Patcher();
    // The classes that a hook needs must not be loaded from inside one.
    Folder.prepare();
    instrumentation.addTransformer(patcher, true);
    return patcher;
  }

  void patchLoaded(Instrumentation instrumentation) throws UnmodifiableClassException {
    List<Class<?>> loaded = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (hooks.containsKey(type.getName().replace('.', '/'))) {
        loaded.add(type);
      }
    }
    instrumentation.retransformClasses(loaded.toArray(new Class<?>[0]));
  }

  private void add(String owner, String name, Method hook, int objectCount) {
    if (!Modifier.isPublic(hook.getModifiers())) {
      return;
    }
    Type[] taken = Type.getArgumentTypes(hook);
    Type[] arguments = Arrays.copyOfRange(taken, objectCount, taken.length);
    hooks.putIfAbsent(owner, new HashMap<String, Method>());
    hooks.get(owner).put(key(name, Type.getMethodDescriptor(Type.VOID_TYPE, arguments)), hook);
  }

  private static String key(String name, String descriptor) {
    return name + descriptor.substring(0, descriptor.indexOf(')'));
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> type, ProtectionDomain domain, byte[] bytes) {
    Map<String, Method> ofClass = hooks.get(name);
    try {
      return ofClass == null ? null : patch(bytes.clone(), ofClass);
    } catch (RuntimeException | LinkageError failure) {
      // Java would go on in silence with the class as it was.
      throw Agent.stop("The agent cannot change " + name + ": " + failure);
    }
  }

  private static byte[] patch(byte[] bytes, Map<String, Method> ofClass) {
    // ASM refuses a class that is newer than itself, though what it changes here is the same.
    byte version = bytes[VERSION_OFFSET + 1];
    bytes[VERSION_OFFSET + 1] = (byte) Math.min(version & 0xFF, Opcodes.V1_8);
    ClassReader reader = new ClassReader(bytes);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] thrown) {
            MethodVisitor next = super.visitMethod(access, name, descriptor, signature, thrown);
            Method hook = ofClass.get(key(name, descriptor));
            return hook == null ? next : new Prologue(next, access, descriptor, hook);
          }
        },
        0);
    byte[] patched = writer.toByteArray();
    patched[VERSION_OFFSET + 1] = version;
    return patched;
  }

  private static final class Prologue extends MethodVisitor {
    private final Method hook;
    private final Type result;
    private final int firstSlot;

    Prologue(MethodVisitor next, int access, String descriptor, Method hook) {
      super(Opcodes.ASM9, next);
      this.hook = hook;
      result = Type.getReturnType(descriptor);
      boolean takesObject = hook.getParameterCount() > Type.getArgumentTypes(descriptor).length;
      firstSlot = Modifier.isStatic(access) || takesObject ? 0 : 1;
    }

    @Override
    public void visitCode() {
      super.visitCode();
      int slot = firstSlot;
      for (Type argument : Type.getArgumentTypes(hook)) {
        visitVarInsn(argument.getOpcode(Opcodes.ILOAD), slot);
        slot += argument.getSize();
      }
      String owner = Type.getInternalName(hook.getDeclaringClass());
      String descriptor = Type.getMethodDescriptor(hook);
      visitMethodInsn(Opcodes.INVOKESTATIC, owner, hook.getName(), descriptor, false);
      Class<?> answer = hook.getReturnType();
      if (answer == Object.class || answer == Boolean.class || answer == Long.class) {
        returnUnlessNull(Type.getInternalName(answer));
      } else if (answer != void.class) {
        visitVarInsn(Opcodes.ASTORE, firstSlot);
      }
    }

    private void returnUnlessNull(String answer) {
      Label original = new Label();
      visitInsn(Opcodes.DUP);
      visitJumpInsn(Opcodes.IFNULL, original);
      if (result.getSort() >= Type.ARRAY) {
        visitTypeInsn(Opcodes.CHECKCAST, result.getInternalName());
      } else {
        String getter = result.getClassName() + "Value";
        visitMethodInsn(Opcodes.INVOKEVIRTUAL, answer, getter, "()" + result, false);
      }
      visitInsn(result.getOpcode(Opcodes.IRETURN));
      visitLabel(original);
      visitFrame(Opcodes.F_SAME1, 0, null, 1, new Object[] {answer});
      visitInsn(Opcodes.POP);
    }

    @Override
    public void visitMaxs(int stack, int locals) {
      super.visitMaxs(Math.max(stack, hook.getParameterCount() + 2), locals);
    }
  }
}
